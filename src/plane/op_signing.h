/* The signing key's rotation and history, and the proof that a witness asks for. */
#ifndef WR_PLANE_OP_SIGNING_H
#define WR_PLANE_OP_SIGNING_H

#include "plane/call.h"

extern const struct wr_handler wr_pubkey_rotate_handler;
extern const struct wr_handler wr_pubkey_list_handler;
extern const struct wr_handler wr_consistency_handler;

#endif
