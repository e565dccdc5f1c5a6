import { expect, open, press, say, test } from './fixtures/app.ts';
import { held } from './fixtures/scripted-model.ts';

const ROW = 60;
/** Each control has a row of its own, since the user has only the picture to click on. */
const CONTROLS = {
  confirm: `<button onclick="tell('confirm', confirm('Delete it?'))">Delete</button>`,
  prompt: `<button onclick="alert('Look'); tell('prompt', prompt('Your name?'))">Ask</button>`,
  list: `<select onchange="tell('list', value)"><option>Small<option disabled>Medium<option>Large</select>`,
  date: `<input type="date" onchange="tell('date', value)">`,
  file: `<input type="file" onchange="files[0].text().then((text) => tell('file', files[0].name + text))">`,
  text: `<input value="tide table" onfocus="select()">`,
  paste: `<input oninput="tell('paste', value)">`,
  popup: `<button onclick="window.open('/popup')">Open</button>`,
  download: `<a href="/report">Report</a>`,
};
const PAGE = `<title>Desk</title><script>const tell = (what, body) => fetch('/' + what, { method: 'POST', body })</script>
  <style>div > * { display: block; width: 300px; height: 40px; margin-bottom: 20px; box-sizing: border-box }</style>
  <body style="margin: 0"><div>${Object.values(CONTROLS).join('')}</div>`;

test('after a take-over, dialogs, lists, pickers, files, the clipboard, popups, downloads and local addresses work @app @soak', async ({
  openApp,
  site,
  file,
}) => {
  const desk = await site({
    '/': PAGE,
    '/popup': '<title>Help</title>Help',
    '/report': (_request, response) =>
      void response.setHeader('content-disposition', 'attachment; filename=report.csv').end('a,b'),
    '*': 'Fine',
  });
  const local = await site('<title>Router</title>A local page');
  const next = held(say('Done'));
  const app = await openApp([open(desk), next, say('Done')]);
  const { page, livePage, button } = app;
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.send(`Use ${desk.url}`);
  await expect.poll(() => app.model.views.length).toBe(2);
  await button('Take over').click();
  await button('Hand back').waitFor();
  await button('Fill the window').click();
  const controls = livePage.getByRole('textbox', { name: /^The page/ });
  const asks = livePage.getByRole('dialog');
  async function click(name) {
    const scale = (await controls.boundingBox()).width / 1280;
    await controls.click({ position: { x: 40 * scale, y: (Object.keys(CONTROLS).indexOf(name) * ROW + 20) * scale } });
  }
  const received = (what, body) => expect.poll(desk.writes).toContainEqual({ url: `/${what}`, body });

  await click('confirm');
  await expect(asks).toContainText('Delete it?');
  await button('OK').click();
  await received('confirm', 'true');
  await click('prompt');
  await expect(asks).toContainText('Look');
  await button('OK').click();
  await asks.getByLabel('Your answer').fill('Ada');
  await page.keyboard.press('Enter');
  await received('prompt', 'Ada');
  await click('list');
  await asks.waitFor();
  await asks.getByRole('option', { name: 'Large' }).click();
  await received('list', 'Large');
  await click('date');
  await asks.getByLabel('Value').fill('2031-04-05');
  await button('OK').click();
  await received('date', '2031-04-05');
  await click('file');
  await asks.getByLabel('Files for the page').setInputFiles(file('note.txt', ' hello'));
  await received('file', 'note.txt hello');
  await click('text');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('ControlOrMeta+c');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('tide table');
  await click('paste');
  await page.keyboard.press('ControlOrMeta+v');
  await received('paste', 'tide table');

  const address = livePage.getByLabel('Address');
  await click('popup');
  await expect(address).toHaveValue(`${desk.url}/popup`);
  await button('Close Help').click();
  await expect(address).toHaveValue(`${desk.url}/`);
  await click('download');
  await expect(app.task.getByText('1 file')).toBeAttached();
  await address.fill(local.url);
  await address.press('Enter');
  await button('Router').waitFor();
  await button('Back').click();
  await button('Desk').waitFor();
  await button('Forward').click();
  await button('Router').waitFor();
  await button('Back to the task').click();
  next.release();
  await button('Hand back').click();
  await app.expectStatus('Done');
  await expect(app.task).not.toContainText(/denied/i);
  expect(app.model.views.at(-1).text).not.toMatch(/Denied\.|asks for a file/);
});

test('a waiting approval outlines its control and raises a notification, as the end of the task does @app', async ({
  openApp,
  site,
}) => {
  const shop = await site(
    '<form method="post"><button style="position: fixed; left: 640px; top: 400px">Order</button></form>',
  );
  const app = await openApp([open(shop), press('Order'), say('Done')]);
  await app.page.evaluate(() => {
    window.raised = [];
    document.hasFocus = () => false;
    window.Notification = class {
      static permission = 'granted';
      constructor(title) {
        window.raised.push(title);
      }
      close() {}
    };
  });
  await app.send(`Look at ${shop.url}`);
  await app.approval.waitFor();
  await expect(app.livePage.getByRole('img', { name: /about to use/ })).toHaveAttribute('style', /left: 50%; top: 50%/);
  await app.button('Allow once').click();
  await app.expectStatus('Done');
  await expect(app.livePage.getByRole('img', { name: /about to use/ })).toBeHidden();
  await expect.poll(() => app.page.evaluate(() => window.raised)).toEqual(['A task needs you', 'A task is done']);
});
