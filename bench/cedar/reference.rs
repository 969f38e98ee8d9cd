//! Times the cedar-policy crate. It takes the arguments of evaluate.c, and prints what that prints.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use cedar_policy::{
    Authorizer, Context, Decision, Entities, EntityUid, PolicyId, PolicySet, Request, Response,
};
use serde_json::{json, Value};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn read_request(request: &Value) -> Outcome<Request> {
    let principal = EntityUid::from_json(request["principal"].clone())?;
    let action = EntityUid::from_json(request["action"].clone())?;
    let resource = EntityUid::from_json(request["resource"].clone())?;
    let context = Context::from_json_value(request["context"].clone(), None)?;
    Ok(Request::new(principal, action, resource, context, None)?)
}

/// The crate names the rules of a text "policy0", "policy1" and so on.
fn places<'a>(ids: impl Iterator<Item = &'a PolicyId>) -> Outcome<Vec<usize>> {
    let mut places = Vec::new();
    for id in ids {
        places.push(id.to_string().trim_start_matches("policy").parse()?);
    }
    places.sort_unstable();
    Ok(places)
}

fn describe(response: &Response) -> Outcome<Value> {
    let errors = response.diagnostics().errors().map(|error| {
        let cedar_policy::AuthorizationError::PolicyEvaluationError(error) = error;
        error.policy_id()
    });
    Ok(json!({
        "parsed": true,
        "decision": if response.decision() == Decision::Allow { "allow" } else { "deny" },
        "reasons": places(response.diagnostics().reason())?,
        "errors": places(errors)?,
    }))
}

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, path, milliseconds] = arguments.as_slice() else {
        return Err("usage: cedar-reference WORKLOAD.json MILLISECONDS".into());
    };
    let duration = Duration::from_millis(milliseconds.parse()?);
    let workload: Value = serde_json::from_str(&std::fs::read_to_string(path)?)?;
    let rules: PolicySet = workload["rules"].as_str().ok_or("no rules")?.parse()?;
    let entities = Entities::from_json_value(workload["entities"].clone(), None)?;
    let listed = workload["requests"].as_array().ok_or("no requests")?;
    let requests = listed
        .iter()
        .map(read_request)
        .collect::<Outcome<Vec<_>>>()?;
    let authorizer = Authorizer::new();

    let answers = requests
        .iter()
        .map(|request| describe(&authorizer.is_authorized(request, &rules, &entities)))
        .collect::<Outcome<Vec<_>>>()?;

    let start = Instant::now();
    let mut decided = 0;
    while start.elapsed() < duration {
        for request in &requests {
            black_box(authorizer.is_authorized(black_box(request), &rules, &entities));
        }
        decided += requests.len();
    }
    let microseconds = start.elapsed().as_secs_f64() * 1e6 / decided as f64;
    println!(
        "{}",
        json!({"answers": answers, "microseconds": microseconds})
    );
    Ok(())
}
