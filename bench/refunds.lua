-- For wrk: posts distinct refunds that the policy admits. Its arguments are API keys, used in turn.
local body = [[{"actor":"support-%d","action":"issue_refund","target":"order:%d",
"args":{"amount":%d,"reason":"damaged"},"evidenceRefs":["order:%d"]}]]
-- From the clock, so that a second run on one ledger repeats no action of the first.
local order = os.time() % 100000 * 1000000
local headers = {}
local worker

function setup(thread)
	worker = thread
end

function init(keys)
	for index, key in ipairs(keys) do
		headers[index] = { Authorization = "Bearer " .. key }
	end
	warrants = 0
end

function request()
	order = order + 1
	local proposal = body:format(order % 20, order, order % 400 + 1, order)
	return wrk.format("POST", nil, headers[order % #headers + 1], proposal)
end

function response(_, _, answer)
	if answer:find('"allowed":true', 1, true) then
		warrants = warrants + 1
	end
end

function done(summary, latency)
	local p99, median = latency:percentile(99), latency:percentile(50)
	print(summary.requests, worker:get("warrants"), summary.duration, p99, median)
end
