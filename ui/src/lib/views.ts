import type { View } from './shell.svelte';

/** In the sidebar's order, which also gives each its number key. */
export const VIEWS: [View, string][] = [
  ['now', 'Now'],
  ['activity', 'Activity'],
  ['blocked', 'Blocked'],
  ['tests', 'Tests'],
  ['projects', 'Projects'],
  ['settings', 'Settings'],
];
