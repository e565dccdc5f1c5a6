// Chaperone's browser tools beside Playwright MCP and agent-browser, each driven over MCP as a client would.
import { cpus } from 'node:os';
import { changes, clicks, loads, scale, snapshots } from './browser/measures.ts';
import { startSite } from './browser/site.ts';

const [folder = '', ...chosen] = process.argv.slice(2);
const site = await startSite(folder);
try {
  if (site.names.length === 0) throw new Error(`${folder} holds no .html files.`);
  console.log(`Browser tools, on ${cpus().length} cores of ${cpus()[0]?.model}\n`);
  for (const [name, measure] of Object.entries({ snapshots, changes, clicks, loads, scale })) {
    if (chosen.length === 0 || chosen.includes(name)) await measure(site);
  }
} finally {
  site.close();
}
