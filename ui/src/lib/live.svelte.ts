import { untrack } from 'svelte';
import { listen } from './backend';
import { sentence } from './words';

export type Topic = 'events' | 'settings';

/** After a reload, the next one waits this long, so that a flood of events leaves the window usable. */
const REST_MS = 60;

/** Runs `work` at once, or once more after the run that is under way. */
export function coalesced(work: () => Promise<void>): () => void {
  let isRunning = false;
  let isWanted = false;
  async function run(): Promise<void> {
    isWanted = isRunning;
    if (isRunning) return;
    isRunning = true;
    await work();
    setTimeout(() => {
      isRunning = false;
      if (isWanted) void run();
    }, REST_MS);
  }
  return () => void run();
}

export function onChange(topics: Topic[], react: () => void): () => void {
  return listen(({ signal }) => {
    if (topics.some((topic) => topic === signal)) react();
  });
}

/**
 * A value from the app that stays current. It is loaded again when any state that `load` reads changes, and when
 * the app signals one of the topics. Make it while a component starts.
 */
export class Live<Value> {
  value = $state.raw<Value>();
  error = $state<string>();
  readonly reload: () => void;
  #latest = 0;

  constructor(load: () => Promise<Value>, ...topics: Topic[]) {
    this.reload = coalesced(() => this.#take(untrack(load)));
    $effect(() => void this.#take(load()));
    $effect(() => onChange(topics, this.reload));
  }

  async #take(loading: Promise<Value>): Promise<void> {
    const ticket = ++this.#latest;
    try {
      const value = await loading;
      if (ticket === this.#latest) [this.value, this.error] = [value, undefined];
    } catch (error) {
      if (ticket === this.#latest) [this.value, this.error] = [undefined, sentence(error)];
    }
  }
}
