permit (principal, action, resource)
when { ip(context.address).isInRange(ip("10.0.0.0/8")) && !ip("::1/128").isMulticast() }
when { decimal("1.25").lessThan(decimal(context.price)) && context.count <= decimal("99.99") }
when { datetime(context.at).offset(duration("-1d5h3ms")).durationSince(datetime("2026-01-01").toDate()).toHours() > 0 };
%%
{"address":"10.1.2.3/24","price":"2.5000","count":1.5,"at":"2026-12-25T10:05:00.123+0130"}
