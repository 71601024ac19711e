<script lang="ts">
  import { untrack } from 'svelte';
  import type { GuardExemption } from '../bindings';
  import Lines from './Lines.svelte';
  import ReplayDialog from './ReplayDialog.svelte';

  interface Props {
    project: string | null;
    start: GuardExemption;
    /** The rules to choose from, if there is a choice. */
    rules?: string[];
    onclose: () => void;
  }
  const { project, start, rules, onclose }: Props = $props();

  const exemption = $state(untrack(() => ({ ...start })));
  const hasCondition = $derived([exemption.paths, exemption.commands, exemption.tools].some((given) => given?.length));
</script>

<ReplayDialog
  title="An exception to {exemption.rule}"
  noun="exception"
  {project}
  missing={hasCondition ? undefined : 'Give it a condition, to see what it would have let through.'}
  edit={{ edit: 'exempt', exemption }}
  subject={{ exemption }}
  {onclose}
>
  {#if rules}
    <label class="field">
      Rule
      <select bind:value={exemption.rule}>
        {#each rules as name (name)}<option>{name}</option>{/each}
      </select>
    </label>
  {/if}
  <p class="soft">The rule lets a call through that meets every condition you fill in. Lists take one entry a line.</p>
  <Lines label="These files" example="./demo/.env" bind:items={exemption.paths} />
  <Lines
    label="These commands, word for word"
    example="git push --force origin preview"
    bind:items={exemption.commands}
  />
  <div class="row">
    <Lines label="These tools" example="Read" bind:items={exemption.tools} />
    <label class="field grow">Why<input bind:value={exemption.message} /></label>
  </div>
</ReplayDialog>
