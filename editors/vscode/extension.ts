// Starts `healthpad lsp`, which does all the rest.
import { window, workspace, type ExtensionContext } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const settings = workspace.getConfiguration("healthpad");
  const command = settings.get("path", "healthpad");
  const args = ["lsp", ...settings.get<string[]>("arguments", [])];
  const documentSelector = ["lua", "yaml"].map((language) => ({ scheme: "file", language }));
  const client = new LanguageClient("healthpad", { command, args }, { documentSelector });
  context.subscriptions.push(client);
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`"${command} lsp" did not start. Install healthpad, or set healthpad.path.`);
  }
}
