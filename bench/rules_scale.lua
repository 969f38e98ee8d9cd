-- For wrk: posts distinct refunds that the policy admits. Its arguments are the API key and the
-- number of tools. An agent is picked at random, and calls its team's tool. There are as many
-- agents whatever the policy, since the ledger keeps state for each.
local AGENTS = 1000
local body = [[{"actor":"team-%04d-%04d","action":"refund_%04d","target":"order:%d",
"args":{"amount":%d,"quantity":%d,"reason":"damaged"},"evidenceRefs":["order:%d"]}]]
local order = 0
local tools
local worker

function setup(thread)
	worker = thread
end

function init(arguments)
	wrk.method = "POST"
	wrk.headers["Authorization"] = "Bearer " .. arguments[1]
	tools = tonumber(arguments[2])
	warrants = 0
end

function request()
	local agent = math.random(AGENTS) - 1
	local tool = agent % tools
	order = order + 1
	return wrk.format(nil, nil, nil,
		body:format(tool, agent, tool, order, order % 400 + 1, order % 3 + 1, order))
end

function response(_, _, answer)
	if answer:find('"allowed":true', 1, true) then
		warrants = warrants + 1
	end
end

function done(summary)
	print(summary.requests, worker:get("warrants"), summary.duration)
end
