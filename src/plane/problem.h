/* A failed call's answer: an RFC 9457 problem. */
#ifndef WR_PLANE_PROBLEM_H
#define WR_PLANE_PROBLEM_H

#include "plane/call.h"

/* Fails the call with this thread's error message, replacing any answer. Returns `status`. */
int wr_call_fail(struct wr_call *call, int status);

/* The same with an HTTP status of its own, for a fault that only a door can have. */
int wr_call_fail_as(struct wr_call *call, int status, unsigned http_status, const char *title);

unsigned wr_problem_http_status(int status);

/* The `code` of a problem with this status. Null for WR_OK. */
const char *wr_problem_code(int status);

/* The status that a problem's `code` stands for. WR_UNAVAILABLE if it is not a known one. */
int wr_problem_status(const char *code);

#endif
