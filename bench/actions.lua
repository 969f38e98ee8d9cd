-- For wrk: decides, redeems and reports distinct refunds, like those that OPA is asked about.
-- Its arguments are an API key and the path to which it posts proposals.
--
-- wrk does not say which connection an answer came on. So each answer leaves the request that
-- follows it in `due`, and a free connection begins a new action only when nothing is due.
local refund = '{"actor":"support-%d","action":"issue_refund","target":"order:%d",'
	.. '"args":{"reason":"damaged in transit","destination":"original"},'
	.. '"amount":{"value":%d,"currency":"USD"},"evidenceRefs":["order:%d","payment:%d"]}'
local due, order = {}, 0
local admissions, redemptions, receipts, worker

-- The headers are written once, since wrk shares its cores with the server.
local function poster(path, key)
	local head = ("POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n"):format(
		path, wrk.headers.Host, key
	) .. "Content-Type: application/json\r\nContent-Length: "
	return function(body)
		return head .. #body .. "\r\n\r\n" .. body
	end
end

local function has(answer, text)
	return answer:find(text, 1, true) ~= nil
end

-- With its quotes. No text that is read here has an escape in it.
local function text_after(answer, name)
	local _, colon = answer:find(name, 1, true)
	return answer:sub(colon + 1, (answer:find('"', colon + 2, true)))
end

local function redemption_of(decision)
	local _, colon = decision:find('"granted":', 1, true)
	local warrant, action = text_after(decision, '"warrant":'), decision:match("^%b{}", colon + 1)
	return redemptions('{"warrant":' .. warrant .. ',"action":' .. action .. "}")
end

local function receipt_of(answer)
	return receipts('{"id":' .. text_after(answer, '"id":') .. ',"status":"succeeded"}')
end

function setup(thread)
	worker = thread
end

function init(arguments)
	local key = arguments[1]
	admissions = poster(arguments[2], key)
	redemptions = poster("/api/v1/redemptions", key)
	receipts = poster("/api/v1/receipts", key)
	decided, redeemed, reported, wrong = 0, 0, 0, 0
end

function request()
	if #due > 0 then
		return table.remove(due)
	end
	order = order + 1
	return admissions(refund:format(order % 50, order, 1 + order % 500, order, order))
end

function response(status, _, answer)
	local is_admitted = has(answer, '"allowed":true')
	if is_admitted then
		decided = decided + 1
	end

	if status ~= 200 then
		wrong = wrong + 1
	elseif has(answer, '"redeemed":true') then
		redeemed = redeemed + 1
		table.insert(due, receipt_of(answer))
	elseif is_admitted then
		table.insert(due, redemption_of(answer))
	elseif has(answer, '"status":"succeeded"') then
		reported = reported + 1
	else
		wrong = wrong + 1
	end
end

function done(summary)
	local decisions, redeems = worker:get("decided"), worker:get("redeemed")
	print(decisions, redeems, worker:get("reported"), worker:get("wrong"), summary.duration)
end
