// What the driver calls. All of these scripts but causes.js share one scope in an isolated world,
// where the page's globals and patched prototypes do not reach.

const QUIET = 20;
const UNTOUCHED_QUIET = 250;
const POLL = 5;
const MOST_FAILURES = 10;

let latest = null; // the reading that the driver last had
let step = null; // {entry, plan, attribution, horizon, failures, sent}
let status = {};
const restlessEver = new Noise();

const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

function askStatus() {
  signal("ask");
  return status;
}

function endStep() {
  signal("end");
  step?.attribution.watch.stop();
  step?.plan.done?.abort();
  step = null;
  guard.targets = null;
}

function read() {
  endStep();
  const reading = new Reading();
  if (restlessEver.marks.size > 20000) restlessEver.marks.clear();
  if (latest !== null) restlessEver.learn(latest, reading);
  latest = reading;
  return reading.report();
}

// It must still be the same element, and still say what it said when the step was decided on.
function findAgain(element, reading) {
  const [known, now] = [latest?.find(element), reading.find(element)];
  if (known === undefined || now === undefined) throw new Refusal("it is gone from the page");
  const meaning = ({ part, owner }) =>
    JSON.stringify([refOf(part), refOf(owner), part.destination, part.risky, part.reads]);
  if (meaning(known) !== meaning(now)) throw new Refusal("it has become something else");
  return now;
}

async function unlessRefused(work) {
  endStep();
  try {
    return await work();
  } catch (error) {
    endStep();
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}

// Brings the element into view, and says where the pointer is to go.
function aim({ element, value, values }) {
  return unlessRefused(async () => {
    const entry = latest?.find(element);
    if (!entry?.node.isConnected) throw new Refusal("it is gone from the page");
    return { point: (await planGesture(entry, value, values)).point };
  });
}

// `element` is 0 for a WebMCP tool, which the browser calls.
function prepare({ element, horizon, value, values }) {
  return unlessRefused(async () => {
    const known = element === 0 ? null : latest?.find(element);
    if (known !== null && !known?.node.isConnected) throw new Refusal("it is gone from the page");
    const plan = known === null ? {} : await planGesture(known, value, values);
    step = {
      entry: null,
      plan,
      horizon,
      failures: new Set(),
      attribution: new Attribution(latest),
    };
    step.entry = known && findAgain(element, step.attribution.reading);
    if (plan.targets) guard.arm(plan.targets);
    signal("begin", horizon);

    // If the step loads another document, these are what that one cannot be compared on.
    const isRestless = (entry) =>
      restlessEver.covers(entry) || step.attribution.noise.covers(entry);
    const restless = latest.entries.filter(isRestless).map(({ part }) => part.element);
    return { point: plan.point, enters: plan.enters, restless };
  });
}

// Does what needs no input from the browser, or else gives the keyboard to the element.
function act() {
  const { entry, plan } = step;
  if (!entry.node.isConnected) return { refusal: "it is gone from the page" };
  signal("enter");
  if (plan.act) plan.act();
  else focusOn(entry.node);
  return { answer: plan.answer };
}

function landing() {
  guard.targets = null;
  return { landed: guard.landed, strayed: guard.strayed };
}

const answer = () => step?.plan.answer;

// Whether nothing that the step or the load started is outstanding, or stirs for a moment. A step
// that has done nothing yet gets longer, in case it works by a way that causes.js does not follow.
async function rest() {
  const isBusy = () =>
    askStatus().pending ||
    (step === null && document.readyState !== "complete") ||
    step?.attribution.busy ||
    step?.attribution.isAnimating(step.horizon);
  const progress = () => {
    const own = step !== null && step.attribution.turn !== "unprompted" && status.calm;
    return `${askStatus().activity} ${own && step.attribution.watch.mutations}`;
  };
  if (isBusy()) return pause(POLL).then(() => false);
  const before = progress();
  await pause(QUIET);
  if (step?.attribution.touched === false) await pause(UNTOUCHED_QUIET);
  return !isBusy() && progress() === before;
}

function tookValue(reading) {
  const { entry, plan } = step;
  if (plan.holds === undefined) return false;
  const alike = reading.entries.filter(
    ({ part, owner }) => refOf(part) === refOf(entry.part) && refOf(owner) === refOf(entry.owner),
  );
  const heir = alike.length === 1 ? alike[0].node : null;
  const node = entry.node.isConnected ? entry.node : heir;
  return plan.holds(node ?? entry.node) && (node !== null || alike.length === 0);
}

// The browser fills these in to call a form as a tool, which shows nothing about the call.
function toolFieldsIn(reading) {
  const isFilled = ({ node, part }) =>
    part.kind === "control" && node.form && has(node.form, "toolname");
  return reading.entries.filter(isFilled).map(({ part }) => part.element);
}

function conclude() {
  if (step === null) return read();
  const { endless, calm } = askStatus();
  const { reading, restless, wanders } = step.attribution.conclude(endless);
  if (step.entry === null) restless.push(...toolFieldsIn(reading));
  const took = tookValue(reading);
  const failures = [...step.failures].slice(0, MOST_FAILURES);
  step.attribution.noise.marks.forEach((mark) => restlessEver.marks.add(mark));
  endStep();
  latest = reading;
  return { ...reading.report(), restless, wanders, calm, took, failures };
}

// What is not fetched never reaches the driver's own check of where the tab may go.
function stopStrangeNavigation(event) {
  if (/^https?:/.test(event.destination.url) || event.downloadRequest !== null) return;
  event.preventDefault();
  step?.failures.add(`navigation to a ${event.destination.url.split(":")[0]}: URL was stopped`);
}

// A new tab can be followed in this one only if it is fetched with GET.
function noteSending({ target: form }) {
  if (step !== null) step.sent = true;
  if (attribute(form, "target") === "_blank") form.setAttribute("target", "_top");
}

// The browser's own complaint about a form is a bubble that no reading shows.
function noteInvalidField({ target: field }) {
  const sender = step?.entry;
  if (sender?.part.kind !== "action" || step.sent || sender.node.form !== field.form) return;
  step.failures.add(`the form was not sent: ${describe(field)}: ${brief(field.validationMessage)}`);
}

guard.listen(window);
addEventListener("invalid", noteInvalidField, true);
navigation.addEventListener("navigate", stopStrangeNavigation);
addEventListener("submit", noteSending, true);
performance.addEventListener("warrant:turn", (event) => step?.attribution.pass(event.detail));
performance.addEventListener("warrant:status", (event) => (status = JSON.parse(event.detail)));
globalThis.warrant = { read, aim, prepare, act, landing, answer, rest, conclude };
