import { ensureBuilt } from './ensure-built.ts';

await ensureBuilt(['main', 'renderer', 'types']);
