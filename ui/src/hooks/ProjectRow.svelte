<!-- Its hooks are examined only while it is in sight, so a list of any length opens at once. -->
<script lang="ts">
  import type { ProjectView } from '../bindings';
  import { call } from '../lib/backend';
  import { Live } from '../lib/live.svelte';
  import { count, duration } from '../lib/words';
  import Badge from '../parts/Badge.svelte';
  import Switch from '../parts/Switch.svelte';

  interface Props {
    project: ProjectView;
    isSelected: boolean;
    /** Changes when its badge may have, though no settings file did. */
    revision: string;
    onpick: () => void;
    onswitch: (on: boolean) => void;
  }
  const { project, isSelected, revision, onpick, onswitch }: Props = $props();

  let isInSight = $state(false);
  const root = $derived(project.root);
  const isWanted = $derived(isInSight && project.switch.is_on && !project.is_missing);
  const tally = new Live(async () => {
    void revision;
    return isWanted ? call('hook_tally', { project: root }) : undefined;
  }, 'settings');

  let now = $state(Date.now());

  $effect(() => {
    if (!project.switch.paused_until) return;
    now = Date.now();
    const clock = setInterval(() => (now = Date.now()), 1000);
    return () => clearInterval(clock);
  });

  function watchSight(row: HTMLElement): () => void {
    const observer = new IntersectionObserver((changes) => (isInSight = changes.at(-1)?.isIntersecting ?? false));
    observer.observe(row);
    return () => observer.disconnect();
  }
</script>

<li class={['row', { selected: isSelected }]} {@attach watchSight}>
  <button id="project-{root}" class="grow pick" data-plain aria-current={isSelected} onclick={onpick}>
    <strong class="clip">{project.name}</strong>
    <span class="soft clip">{project.path}</span>
  </button>
  {#if project.is_missing}
    <Badge>missing</Badge>
  {:else if project.switch.paused_until}
    <Badge tone="warning">off · {duration(project.switch.paused_until - now)}</Badge>
  {:else if !project.switch.is_on}
    <Badge tone="warning">off</Badge>
  {:else if tally.value?.broken}
    <Badge tone="bad">{tally.value.broken} broken</Badge>
  {:else if tally.value?.hooks}
    <Badge>{count(tally.value.hooks, 'hook')}</Badge>
  {/if}
  <Switch
    label="Hooks in {project.name}"
    title="Covers every worktree. Off also stops the guard and hides a custom status line."
    on={project.switch.is_on}
    disabled={project.is_missing || project.switch.is_locked}
    onchange={onswitch}
  />
</li>

<style>
  li {
    padding-right: 14px;
    border-left: 2px solid transparent;
  }
  .selected {
    border-left-color: var(--accent);
    background: var(--accent-soft);
  }
  .pick {
    display: grid;
    flex: 1;
    padding: 8px 0 8px 12px;
    border: 0;
    background: none;
    font-weight: inherit;
    text-align: left;
    outline-offset: -2px;
  }
</style>
