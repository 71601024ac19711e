import type { Query, Row } from '../bindings';
import { call } from '../lib/backend';
import { coalesced } from '../lib/live.svelte';
import { sentence } from '../lib/words';

const PAGE = 100;
/** The newest rows can still change, as when a call ends, so they are fetched again with the new ones. */
const UNSETTLED = 40;
const MAX_NEW = 200;
const MAX_KEPT_AT_TOP = 500;

/** The rows for one query, newest first: older ones as the person scrolls, newer ones as they happen. */
export class Feed {
  rows = $state.raw<Row[]>([]);
  isLoaded = $state(false);
  error = $state<string>();
  /** More has happened than fits above the rows that the person is looking at. */
  isBehind = $state(false);
  /** The last change added rows at the top while the person had scrolled down. */
  keepsPosition = $state(false);
  isAtTop = true;
  readonly refresh = coalesced(() => this.#fetchNewest());
  #query: Query = {};
  #hasOlder = false;
  #isFetchingOlder = false;

  async start(query: Query = this.#query): Promise<void> {
    this.#query = { ...query };
    await this.#fetch({ limit: PAGE }, (rows) => this.#replace(rows, rows.length === PAGE));
  }

  async fetchOlder(): Promise<void> {
    const before = this.rows.at(-1)?.place;
    if (!this.#hasOlder || this.#isFetchingOlder) return;
    this.#isFetchingOlder = true;
    await this.#fetch({ before, limit: PAGE }, (older) => {
      if (this.rows.at(-1)?.place !== before) return;
      [this.rows, this.#hasOlder, this.keepsPosition] = [[...this.rows, ...older], older.length === PAGE, false];
    });
    this.#isFetchingOlder = false;
  }

  async #fetchNewest(): Promise<void> {
    if (this.isBehind && !this.isAtTop) return;
    const after = this.rows[UNSETTLED]?.place;
    await this.#fetch({ after, limit: MAX_NEW }, (newest) => {
      if (newest.length === MAX_NEW) {
        if (this.isAtTop) this.#replace(newest, true);
        else this.isBehind = true;
        return;
      }
      // When a row has gone, history was erased, and older rows may be gone too.
      const isErased = this.rows.slice(0, UNSETTLED).some((old) => !newest.some((row) => row.place === old.place));
      if (isErased) return this.#replace(newest, true);
      const rows = [...newest, ...this.rows.filter((row) => after !== undefined && row.place <= after)];
      const kept = this.isAtTop ? rows.slice(0, MAX_KEPT_AT_TOP) : rows;
      this.#hasOlder ||= kept.length < rows.length;
      [this.rows, this.keepsPosition] = [kept, !this.isAtTop];
    });
  }

  #replace(rows: Row[], hasOlder: boolean): void {
    [this.rows, this.#hasOlder, this.isBehind, this.keepsPosition] = [rows, hasOlder, false, false];
  }

  async #fetch(range: Query, take: (rows: Row[]) => void): Promise<void> {
    const query = this.#query;
    try {
      const rows = await call('events', { query: { ...query, ...range } });
      if (query !== this.#query) return;
      take(rows);
      this.error = undefined;
    } catch (error) {
      if (query === this.#query) this.error = sentence(error);
    }
    this.isLoaded = true;
  }
}
