/* Findings that were tampered with after the run never reach the ledger, or pass as advice. */
#include "unit.h"

#include "base/time.h"
#include "reconcile/advice.h"
#include "reconcile/post.h"
#include "reconcile/report.h"
#include "reconcile/run.h"

/* setl_1 holds ord_1 and ord_2, by their references. ord_3 is as large as ord_2, and setl_2's. */
struct scene {
	struct wr_client client; /* first, so that count_call() finds the scene */
	size_t calls;
	struct wr_arena arena;
	struct wr_order orders[3];
	struct wr_payout payouts[2];
	struct wr_books books;
	struct wr_payout_findings findings;
	struct wr_payout_finding *finding; /* setl_1's */
	struct wr_payout_proof proof;
};

static int count_call(struct wr_client *client, struct wr_call *const *calls, size_t count)
{
	((struct scene *)client)->calls += count;
	wr_buffer_text(&calls[0]->answer, "{\"id\":\"d_2\",\"status\":\"posted\"}");
	return WR_OK;
}

static struct wr_order order(const char *id, int64_t gross, size_t payout)
{
	return (struct wr_order){.id = id,
				 .captured = 20577,
				 .gross = gross,
				 .net = gross,
				 .method = "upi",
				 .link = WR_LINKED_BY_RECORD,
				 .payout = payout};
}

static void stage(struct scene *scene)
{
	*scene = (struct scene){
		.client.run = count_call,
		.orders = {order("ord_1", 700, 0), order("ord_2", 500, 0), order("ord_3", 500, 1)},
		.payouts = {{.id = "setl_1", .settled = 20579, .net = 1200},
			    {.id = "setl_2", .settled = 20579, .net = 500}},
		.books = {wr_default_terms, scene->orders, 3, scene->payouts, 2},
	};

	struct wr_run run = {&scene->books};

	assert_int_equal(wr_reconcile(&scene->findings, &scene->arena, &run), WR_OK);
	scene->finding = &scene->findings.items[0];
	assert_int_equal(scene->finding->verdict, WR_PROVEN);
	scene->proof = *scene->finding->proof;
	scene->finding->proof = &scene->proof;
	scene->finding->price.action = WR_POSTING_AUTO;
}

static void expect_posting(struct scene *scene, enum wr_post_status expected)
{
	struct wr_post_job job = {&scene->books, &scene->findings, &scene->client};
	struct wr_post_result *results = NULL;

	assert_int_equal(wr_post_all(&results, &scene->arena, &job), WR_OK);
	assert_int_equal(results[0].status, expected);
	assert_int_equal(scene->calls, expected == WR_POST_POSTED);
	wr_arena_free(&scene->arena);
}

static void a_sound_finding_is_proposed(void **state)
{
	struct scene scene;

	(void)state;
	stage(&scene);
	expect_posting(&scene, WR_POST_POSTED);
}

static void an_unproved_finding_is_not_proposed_whatever_its_action(void **state)
{
	struct scene scene;

	(void)state;
	stage(&scene);
	scene.finding->verdict = WR_AMBIGUOUS;
	expect_posting(&scene, WR_POST_UNPROVED);
}

static void a_finding_without_evidence_is_refused(void **state)
{
	struct scene scene;

	(void)state;
	stage(&scene);
	scene.finding->proof = NULL;
	expect_posting(&scene, WR_POST_REFUSED);
	stage(&scene);
	scene.finding->space = (struct wr_space){0};
	expect_posting(&scene, WR_POST_REFUSED);
}

static void a_foreign_order_of_the_same_amount_is_refused(void **state)
{
	static const size_t swapped[] = {0, 2};
	struct scene scene;

	(void)state;
	stage(&scene);
	scene.proof.orders.items = swapped;
	scene.finding->space.candidates.items = swapped;
	expect_posting(&scene, WR_POST_REFUSED);
}

static void a_record_that_changed_after_the_proof_is_refused(void **state)
{
	struct scene scene;

	(void)state;
	stage(&scene);
	scene.orders[0].gross++;
	expect_posting(&scene, WR_POST_REFUSED);
}

static struct wr_payout_advice advice_on_sole_explanation(int64_t payout)
{
	struct scene scene;
	struct wr_payout_advice *advice = NULL;

	stage(&scene);
	scene.payouts[0].net = payout;
	scene.finding->verdict = WR_AMBIGUOUS;
	scene.finding->explanations[0] = (struct wr_explanation){scene.proof.orders};
	scene.finding->explanation_count = 1;

	struct wr_consultation consultation = {&scene.books, &scene.findings, &wr_heuristic_advisor,
					       WR_HOUR};

	assert_int_equal(wr_advice_seek(&advice, &scene.arena, &consultation), WR_OK);

	struct wr_payout_advice first = advice[0];

	wr_arena_free(&scene.arena);
	return first;
}

static void advice_cannot_select_a_set_that_does_not_add_up(void **state)
{
	(void)state;
	assert_int_equal(advice_on_sole_explanation(1200).status, WR_ADVICE_SELECTED);
	assert_string_equal(advice_on_sole_explanation(1201).steps[0].refusal, "kernel");
}

static void a_report_past_its_limit_keeps_its_totals_and_counts_what_it_omits(void **state)
{
	struct scene scene;
	struct wr_report report = {&scene.books, &scene.findings};
	const char *whole = NULL;
	const char *cut = NULL;
	json_t *json = NULL;

	(void)state;
	stage(&scene);
	assert_int_equal(wr_report_write(&whole, &scene.arena, &report, SIZE_MAX), WR_OK);
	assert_int_equal(wr_report_write(&cut, &scene.arena, &report, strlen(whole) - 1), WR_OK);
	assert_int_equal(wr_json_parse(&json, &scene.arena, cut, strlen(cut)), WR_OK);
	assert_int_equal(wr_json_integer(json, "omitted", 0), 1);
	assert_int_equal(json_array_size(wr_json_get(json, "payouts")), 1);
	assert_string_equal(wr_json_text(json, "amount"), "17.00");
	wr_arena_free(&scene.arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_sound_finding_is_proposed),
		cmocka_unit_test(an_unproved_finding_is_not_proposed_whatever_its_action),
		cmocka_unit_test(a_finding_without_evidence_is_refused),
		cmocka_unit_test(a_foreign_order_of_the_same_amount_is_refused),
		cmocka_unit_test(a_record_that_changed_after_the_proof_is_refused),
		cmocka_unit_test(advice_cannot_select_a_set_that_does_not_add_up),
		cmocka_unit_test(a_report_past_its_limit_keeps_its_totals_and_counts_what_it_omits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
