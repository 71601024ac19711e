<script lang="ts">
  import type { Diff } from '../bindings';
  import { linesOf } from '../lib/diff';
  import { count, dotted } from '../lib/words';

  const { diff, file }: { diff: Diff; file?: string } = $props();

  const FOLDED_LINES = 60;
  let isUnfolded = $state(false);
  const lines = $derived(diff.hunks.flatMap((hunk, index) => [...(index > 0 ? [undefined] : []), ...linesOf(hunk)]));
  const shown = $derived(isUnfolded ? lines : lines.slice(0, FOLDED_LINES));
  const note = $derived(
    dotted(
      diff.creates_file && 'A new file',
      diff.masked && 'Secrets are masked',
      diff.cut && 'The rest was too long to keep',
    ),
  );
</script>

<div class="card">
  {#if file}<div class="mono prose">{file}</div>{/if}
  <div class="lines mono">
    {#each shown as line, index (index)}
      {#if line}
        <div class={['line', { good: line.sign === '+', bad: line.sign === '-' }]}>
          {#if !diff.fragment}
            <span class="number">{line.oldNumber}</span><span class="number">{line.newNumber}</span>
          {/if}
          <span class="sign">{line.sign}</span>
          <span class="prose grow">{line.parts[0]}<mark>{line.parts[1]}</mark>{line.parts[2]}</span>
        </div>
      {:else}
        <div class="gap">⋯</div>
      {/if}
    {:else}
      <div class="gap">No change</div>
    {/each}
  </div>
  {#if shown.length < lines.length}
    <div>
      <button type="button" class="link" onclick={() => (isUnfolded = true)}>
        Show {count(lines.length - shown.length, 'more line')}
      </button>
    </div>
  {/if}
  {#if note}<div class="soft">{note}</div>{/if}
</div>

<style>
  .lines {
    padding: 6px 0;
    line-height: 20px;
    tab-size: 4;
  }
  .line {
    display: flex;
    padding-right: 10px;
  }
  .line:not(.good, .bad),
  .gap {
    color: var(--text-soft);
  }
  .number,
  .sign {
    flex: none;
    min-width: 4ch;
    text-align: right;
    -webkit-user-select: none;
    user-select: none;
  }
  .sign {
    min-width: 3ch;
    text-align: center;
  }
  mark {
    background: rgb(128 128 128 / 12%);
    color: inherit;
    font-weight: 700;
  }
  .gap {
    padding-left: 12px;
  }
</style>
