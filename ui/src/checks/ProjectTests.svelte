<script lang="ts">
  import type { TestedProject } from '../bindings';
  import { call } from '../lib/backend';
  import { Live } from '../lib/live.svelte';
  import { openFile } from '../lib/shell.svelte';
  import { visible } from '../lib/words';
  import Empty from '../parts/Empty.svelte';
  import WorktreeTests from './WorktreeTests.svelte';

  const { root, name }: Pick<TestedProject, 'root' | 'name'> = $props();

  const checkouts = new Live(() => call('checkout_tests', { project: root }), 'events');
  const todos = new Live(() => call('todos', { project: root }), 'events');
</script>

{#each checkouts.value ?? [] as tests (tests.checkout)}
  <WorktreeTests {tests} />
{:else}
  {#if checkouts.error}
    <Empty title="The test runs cannot be read" hint={checkouts.error}>
      <button onclick={checkouts.reload}>Try again</button>
    </Empty>
  {:else if checkouts.value}
    <h1>{name}</h1>
    <p class="soft">No test runs in its present worktrees.</p>
  {/if}
{/each}

{#if todos.value?.length}
  <h2>To do</h2>
  <ul class="card" aria-label="To do">
    {#each todos.value as { file, line, text, place }, index (index)}
      <li>
        <div class="prose">{visible(text)}</div>
        <button class="link mono prose" aria-label="Open {visible(place)}" onclick={() => openFile({ file, line })}>
          {visible(place)}
        </button>
      </li>
    {/each}
  </ul>
{/if}
