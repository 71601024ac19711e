<script lang="ts">
  import OutcomeBadge from '../checks/OutcomeBadge.svelte';
  import ProjectTests from '../checks/ProjectTests.svelte';
  import { call } from '../lib/backend';
  import { isSpokenFor, stepOf } from '../lib/keys';
  import { Live } from '../lib/live.svelte';
  import { open } from '../lib/shell.svelte';
  import { moment } from '../lib/words';
  import Empty from '../parts/Empty.svelte';

  const { project }: { project: string | null } = $props();

  const projects = new Live(() => call('tested_projects'), 'events');
  let root = $derived(project);
  let pane = $state<HTMLElement>();
  // By name, so that a new run moves no row.
  const listed = $derived((projects.value ?? []).toSorted((one, other) => one.name.localeCompare(other.name)));
  const selected = $derived(listed.find((each) => each.root === root));

  $effect(() => {
    const first = projects.value?.find(({ failing }) => failing > 0) ?? projects.value?.[0];
    if (first && !selected) root = first.root;
  });

  function onkeydown(event: KeyboardEvent): void {
    const step = stepOf(event);
    const scrollsPane = event.key.startsWith('Arrow') && event.target instanceof Node && pane?.contains(event.target);
    if (!step || scrollsPane || isSpokenFor(event)) return;
    event.preventDefault();
    const next = listed[listed.findIndex((each) => each.root === root) + step];
    if (next) document.getElementById(`tests-${(root = next.root)}`)?.focus();
  }
</script>

<svelte:window {onkeydown} />

{#if listed.length > 0}
  <ul class="list-pane" aria-label="Projects">
    {#each listed as each (each.root)}
      <li>
        <button
          id="tests-{each.root}"
          class="row"
          data-plain
          title={each.root}
          aria-current={each.root === root}
          onclick={() => (root = each.root)}
        >
          <span class="grow">
            <strong class="clip">{each.name}</strong>
            <span class="soft clip">{moment(each.at)}</span>
          </span>
          {#if each.outcome}<OutcomeBadge outcome={each.outcome} failing={each.failing} />{/if}
        </button>
      </li>
    {/each}
  </ul>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
  <section class="page" aria-label="Tests" tabindex="0" bind:this={pane}>
    {#key root}
      {#if selected}<ProjectTests root={selected.root} name={selected.name} />{/if}
    {/key}
  </section>
{:else}
  <div class="page">
    {#if projects.error}
      <Empty title="The test runs cannot be read" hint={projects.error}>
        <button onclick={projects.reload}>Try again</button>
      </Empty>
    {:else if projects.value}
      <Empty title="No test runs yet" hint="When Claude or one of your hooks runs tests, you see here what fails.">
        <button onclick={() => open('projects')}>Run tests when a turn ends…</button>
      </Empty>
    {/if}
  </div>
{/if}

<style>
  .list-pane {
    width: clamp(200px, 26vw, 320px);
    padding: 0;
    overflow-y: auto;
    list-style: none;
  }
  li button {
    width: 100%;
    padding: 8px 14px 8px 12px;
    border: 0;
    border-left: 2px solid transparent;
    border-radius: 0;
    background: none;
    font-weight: inherit;
    text-align: left;
  }
  li button,
  section {
    outline-offset: -2px;
  }
  li button[aria-current='true'] {
    border-left-color: var(--accent);
    background: var(--accent-soft);
  }
  .clip {
    display: block;
  }
</style>
