import { dirname } from 'node:path';

const isElectron = process.versions.electron !== undefined;

/** How to run a script of Chaperone's own as a process, and what that needs to see. */
export const ownNode: { path: string; variables: Record<string, string>; tree: string } = {
  path: process.execPath,
  variables: isElectron ? { ELECTRON_RUN_AS_NODE: '1' } : {},
  // Electron's libraries lie beside its binary, or elsewhere in its bundle.
  tree: isElectron ? (process.execPath.match(/^.*?\.app(?=\/)/)?.[0] ?? dirname(process.execPath)) : process.execPath,
};
