// What TypeScript's DOM types lack, or give only to subtypes that these scripts test for.

declare const navigation: EventTarget;
declare const scheduler: { postTask: Function };
declare const Scheduler: Function;

interface Window {
  ModelContext?: Function;
}

interface Event {
  detail?: any;
}

interface Element {
  contentDocument?: Document;
}
