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

const subscribeToDay = createSubscriber((update) => {
  const dayAndZone = (): string => `${new Date().toDateString()} ${new Date().getTimezoneOffset()}`;
  let known = dayAndZone();
  // A timer set for midnight would be late after sleep.
  const timer = setInterval(() => {
    if (known !== (known = dayAndZone())) update();
  }, 5000);
  return () => clearInterval(timer);
});

/** The time, for what has to be shown anew only on another day or in another time zone. */
export function today(): number {
  subscribeToDay();
  return Date.now();
}
