import type { Browser } from './keys';

interface Named {
  root: string;
  name: string;
}

/** In an order that nothing new can upset. */
export function byName<Project extends Named>(projects: Project[] = []): Project[] {
  return projects.toSorted((one, other) => one.name.localeCompare(other.name));
}

export function rowId(root: string | null): string {
  return `project-${encodeURIComponent(root ?? '')}`;
}

/** How the keys move through a list of `ProjectChoice` rows. */
export function projectBrowser(
  listed: Named[],
  root: string | null,
  select: (root: string) => void,
): Pick<Browser, 'cursor' | 'move'> {
  return {
    cursor: () => document.getElementById(rowId(root)),
    move(step) {
      const next = listed[listed.findIndex((each) => each.root === root) + step];
      if (next) select((root = next.root));
    },
  };
}
