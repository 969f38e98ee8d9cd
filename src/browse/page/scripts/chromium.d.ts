// What Chromium has and TypeScript's DOM types lack.

declare const navigation: EventTarget;
declare const scheduler: { postTask: Function };
declare const Scheduler: Function;

interface Window {
  ModelContext?: Function;
}
