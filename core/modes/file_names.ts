/** Which files of a config folder are read, by their names. */
import type { ConfigFile } from "./mode.ts";

/** What a file of this name is, and what is wrong with the name. Other files are not ours. */
export function roleOfFile(
  name: string,
  inProject: boolean,
): { readonly kind: ConfigFile["kind"]; readonly misnamed?: string } | undefined {
  if (/^config\.(ya?ml(\.txt)?|json|toml)$/i.test(name)) {
    const misnamed = name.toLowerCase() === "config.yaml" ? undefined : "this file is misnamed. Name it config.yaml.";
    return { kind: inProject ? "project" : "user", misnamed };
  }
  if (!/^(?!\.|readme\.).*\.(md|markdown)(\.txt)?$/i.test(name)) return undefined;
  const misnamed = /\.md$/i.test(name) ? undefined : "this file is misnamed. End a mode's name with .md.";
  return { kind: inProject ? "project_mode" : "mode", misnamed };
}
