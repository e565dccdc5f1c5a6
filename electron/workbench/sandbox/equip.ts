import type { Equipment, Kit } from '../equipment.ts';

export function equipSandbox(_kit: Kit): Equipment {
  return { offer: () => ({ tools: [] }), close: async () => {} };
}
