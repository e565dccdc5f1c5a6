import { ensureBuilt } from './ensure-built.ts';

await ensureBuilt(process.argv[2] === 'serve' ? ['main', 'renderer'] : ['main']);
// npm runs scripts in the checkout, but file arguments are relative to where the user typed them.
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
await import(new URL('../out/main/cli.js', import.meta.url).href);
