<script lang="ts">
  import type { JsonValue } from '../bindings';
  import { type Handler, textOf, TYPES, withField, withType } from './handler';

  let { handler = $bindable(), hasTool }: { handler: Handler; hasTool: boolean } = $props();

  const type = $derived(textOf(handler.type));
  const args = $derived(Array.isArray(handler.args) ? handler.args.map(textOf) : undefined);

  function set(field: string, value: JsonValue | undefined): void {
    handler = withField(handler, field, value);
  }
</script>

{#snippet line(field: string, label: string, placeholder = '')}
  <label class="field grow">
    {label}
    <input spellcheck="false" {placeholder} bind:value={() => textOf(handler[field]), (text) => set(field, text)} />
  </label>
{/snippet}

<div class="row">
  <label class="field grow">
    What it does
    <select bind:value={() => type, (chosen) => (handler = withType(handler, chosen))}>
      {#each Object.entries(TYPES) as [value, { name }] (value)}<option {value}>{name}</option>{/each}
    </select>
  </label>
  <label class="field">
    Timeout (s)
    <input
      type="number"
      step="any"
      bind:value={() => handler.timeout, (seconds) => set('timeout', seconds ?? undefined)}
    />
  </label>
</div>
{#each Object.entries(TYPES[type]?.needs ?? {}) as [field, label] (field)}
  <label class="field">
    {label}
    <textarea
      class="mono"
      rows={field === 'command' || field === 'prompt' ? 2 : 1}
      spellcheck="false"
      bind:value={() => textOf(handler[field]), (text) => set(field, text)}></textarea>
  </label>
{/each}
{#if type === 'command'}
  <div class="actions">
    <label>
      <input type="checkbox" bind:checked={() => args !== undefined, (on) => set('args', on && [])} /> With no shell
    </label>
    <label>
      <input type="checkbox" bind:checked={() => handler.async === true, (on) => set('async', on)} /> In the background, where
      it cannot block
    </label>
  </div>
  {#if args}
    <label class="field">
      Arguments, one a line
      <textarea
        class="mono"
        rows="2"
        spellcheck="false"
        value={args.join('\n')}
        onchange={({ currentTarget: { value } }) => set('args', value.split('\n').filter(Boolean))}></textarea>
    </label>
  {/if}
{/if}
<div class="row">
  {#if hasTool || handler.if !== undefined}{@render line('if', 'Only if the call fits', 'Bash(git push *)')}{/if}
  {@render line('statusMessage', 'Text in the spinner')}
</div>

<style>
  textarea {
    resize: vertical;
  }
</style>
