import { Channel, invoke } from '@tauri-apps/api/core';
import type { Commands, Route, Signal } from '../bindings';

type Takes<Name extends keyof Commands> = Commands[Name]['takes'];
type Listener = (signal: Signal) => void;

/** Calls one of the app's use cases. It rejects with a sentence for the person. */
export function call<Name extends keyof Commands>(
  name: Name,
  ...[takes]: object extends Takes<Name> ? [Takes<Name>?] : [Takes<Name>]
): Promise<Commands[Name]['returns']> {
  return invoke('call', { name, arguments: takes ?? {} });
}

const listeners = new Set<Listener>();

/** Returns the function that stops listening. */
export function listen(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Starts the signals, and gives the place that the window was opened to. */
export function connect(): Promise<Route | null> {
  return invoke('subscribe', { channel: new Channel<Signal>((signal) => listeners.forEach((each) => each(signal))) });
}
