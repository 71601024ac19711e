export const MUTES: [name: string, stretch: string | null][] = [
  ['for 15 minutes', '15m'],
  ['for an hour', '1h'],
  ['until tomorrow', 'tomorrow'],
  ['until I unmute', null],
];
