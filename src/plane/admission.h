/* Deciding a proposal: read the facts, ask the gate, and record the result. */
#ifndef WR_PLANE_ADMISSION_H
#define WR_PLANE_ADMISSION_H

#include "ledger/recall.h"
#include "plane/call.h"

/* For a backtest: what a stored proposal, with its redacted arguments blank, no longer shows. */
struct wr_precedent {
	const char *action;          /* the keyed digest of the whole action */
	struct wr_identity identity; /* of the policy that its claims were about */
	const json_t *notes;         /* what guards found in the redacted arguments; may be null */
};

/* The `request` of a call that decides. */
struct wr_admission {
	struct wr_proposal proposal;
	const char *action;    /* its canonical text */
	const char *canonical; /* the whole proposal's, if it has been made */
	const struct wr_precedent *precedent;
	const struct wr_issue *issue; /* once it is answered with a warrant */
};

int wr_admission_parse(struct wr_call *call);
int wr_admission_run(struct wr_call *call, struct wr_ledger *ledger);

/* Sets the members of the entry that say what was proposed, which is what the state is kept by. */
int wr_admission_describe(struct wr_recall *recall, const struct wr_call *call);

/* The canonical text of the action that the call's decision lets run. */
int wr_admission_granted(const char **out, struct wr_call *call);

/* Adds the members of the decision to an open object, all but the warrant and its proof. */
int wr_admission_put(struct wr_buffer *out, struct wr_call *call);

#endif
