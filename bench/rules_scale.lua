-- For wrk: posts distinct refunds that the policy admits, each to a tool picked at random.
-- Its arguments are the API key and the number of tools.
local body = [[{"actor":"team-%04d-%d","action":"refund_%04d","target":"order:%d",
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
	local tool = math.random(tools) - 1
	order = order + 1
	return wrk.format(nil, nil, nil,
		body:format(tool, order % 20, tool, order, order % 400 + 1, order % 3 + 1, order))
end

function response(_, _, answer)
	if answer:find('"allowed":true', 1, true) then
		warrants = warrants + 1
	end
end

function done(summary)
	print(summary.requests, worker:get("warrants"), summary.duration)
end
