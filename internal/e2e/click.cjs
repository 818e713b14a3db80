// Uses dsh's page as a person would: a prompt, a click on the remote switch, a prompt, /guardrails, and a last prompt.
const { chromium } = require("playwright-core");

const [address, folder, ...prompts] = process.argv.slice(2);

async function main() {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const page = await browser.newPage({ locale: "en-US", viewport: { width: 1100, height: 520 } });
  page.setDefaultTimeout(90_000);
  const data = { type: "client-request", rpcId: "1", method: "workspace.create", payload: { path: folder } };
  await page.request.post(new URL("/api/workspace.create", address).href, { data });
  await page.goto(address);

  /** @param {string} text */
  const type = async (text) => {
    await page.locator("textarea").fill(text);
    await page.keyboard.press("Enter");
  };
  /** @param {number} turn */
  const play = async (turn) => {
    await type(prompts[turn]);
    await page.locator("p", { hasText: /^done$/ }).nth(turn).waitFor();
  };
  /** @param {boolean} checked */
  const remote = (checked) => page.getByRole("switch", { name: "Remote switch", checked });

  try {
    await page.getByRole("button", { name: "Continue" }).click();
    await play(0);
    await remote(false).getByText("Remote: off").click();
    await remote(true).waitFor();
    await play(1);
    await page.screenshot({ path: process.env.SCREENSHOT });
    await type("/guardrails remote off");
    await remote(false).waitFor();
    await play(2);
  } catch (error) {
    await page.screenshot({ path: process.env.SCREENSHOT });
    throw error;
  } finally {
    await browser.close();
  }
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
