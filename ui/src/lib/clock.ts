import { createSubscriber } from 'svelte/reactivity';

const subscribe = createSubscriber((update) => {
  const timer = setInterval(update, 1000);
  return () => clearInterval(timer);
});

/** The time, which moves on each second for as long as something on the screen reads it. */
export function now(): number {
  subscribe();
  return Date.now();
}
