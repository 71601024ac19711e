<!-- The saved samples. They run only when asked to. -->
<script lang="ts">
  import type { CheckedExpectation } from '../bindings';
  import { call } from '../lib/backend';
  import { Live } from '../lib/live.svelte';
  import { attempt } from '../lib/shell.svelte';
  import { dotted, visible } from '../lib/words';
  import Badge from '../parts/Badge.svelte';
  import Setting from '../parts/Setting.svelte';

  const { project }: { project: string } = $props();

  const saved = new Live(() => call('hook_expectations', { project }), 'settings');
  // Results belong to the list that they were got for.
  const listKey = $derived(JSON.stringify([project, saved.value]));
  let last = $state.raw<{ listKey: string; checked: CheckedExpectation[] }>();
  let isRunning = $state(false);

  async function run(): Promise<void> {
    const key = listKey;
    isRunning = true;
    await attempt(call('try_all_hooks', { project }).then((checked) => (last = { listKey: key, checked })));
    isRunning = false;
  }
</script>

{#if saved.error || saved.value?.length}
  <h2>Expected results</h2>
  <div class="card">
    {#if saved.error}<p class="bad prose" role="alert">{saved.error}</p>{/if}
    {#each saved.value ?? [] as { name, command, expect }, index (index)}
      {const result = $derived(last?.listKey === listKey ? last.checked[index] : undefined)}
      {const miss = $derived(result?.passed === false && `got “${result.trial.summary}” ${result.trial.reason}`)}
      <Setting name={visible(name)} hint={visible(dotted(command, `expects “${expect.replace('_', ' ')}”`, miss))}>
        {#if result}<Badge tone={result.passed ? 'good' : 'bad'}>{result.passed ? 'holds' : 'fails'}</Badge>{/if}
      </Setting>
    {/each}
    <div class="row">
      <span class="soft grow">
        Kept in <code>.claude/hook-tests.json</code>. In CI: <code>tenterhook hooks try --all</code>
      </span>
      <button disabled={isRunning || !saved.value} onclick={run}>Check all expected results</button>
    </div>
  </div>
{/if}
