/** What the parts of the classifier share while they follow one command line. */
import type { CommandPart, Place, Target } from "./command.ts";
import { isSteering } from "./environment.ts";
import { MAX_VARIABLES, merge, type Scope, withVariable } from "./scope.ts";
import { MAX_DEPTH, type ParsedScript, Refusal } from "./syntax.ts";
import { PATH } from "./unknown.ts";

/** Characters that may be parsed or visited again: in substitutions, `eval`s and further rounds of loops. */
const MAX_WORK = 2 * 1024 * 1024;
const NO_VARIABLES: ReadonlyMap<string, string> = new Map();

/** A shell that notes what it would do. It lives for one call of `classifyCommand`, which is thus pure. */
export abstract class Shell {
  readonly parts: CommandPart[] = [];
  /** Directories that the line itself makes, into which a `cd` cannot fail. */
  readonly made: string[] = [];
  /** What holds now, if the last command succeeded. */
  scope: Scope;
  /** What holds instead if it failed, where that differs. */
  failed: Scope | undefined;
  /** What held wherever the loops under way may have been left early. */
  left: Scope | undefined;
  /** Counts changes to the scope, even those that leave an unknown value unknown. */
  changes = 0;
  traps: { readonly action: string; readonly text: string }[] = [];
  /** With `Place.mentions`: the files read so far, and those whose names an unknown word may hold. */
  readonly read: Set<string> = new Set();
  readonly listed: Target[] = [];
  /** What the command under way reads on standard input. */
  stdin = "";
  /** Some other command reads the output of the one under way. */
  isHeard = false;
  /** The output of the last process substitution. */
  piped = "";
  /** Counts the directory entries that were looked at to follow a search. */
  entriesSeen = 0;
  private depth = 0;
  private work = 0;

  constructor(readonly place: Place) {
    this.scope = { cwd: [place.cwd], variables: NO_VARIABLES };
  }

  /** Follows the script of a substitution in a subshell, and returns its output. */
  abstract substitute(script: ParsedScript | undefined, text: string): string;

  /** Follows text that a command gives to this shell, and returns its output. */
  abstract evaluate(source: string, text: string): string;

  /** Notes something whose effect the text cannot tell. */
  doubt(text: string): void {
    this.parts.push({ text, effect: "run", forms: [], verb: [], rest: [] });
  }

  assign(name: string, value: string, text: string): void {
    const { variables } = this.scope;
    const fits = variables.size < MAX_VARIABLES || variables.has(name);
    if (!fits || !/^[a-z_]\w*(\(\))?$/i.test(name) || isSteering(name, value)) this.doubt(text);
    if (fits) this.scope = withVariable(this.scope, name, value);
    this.changes++;
    this.spend(value.length);
    // A trap sees the values that hold when it fires.
    for (const trap of this.traps) {
      this.spend(trap.action.length + 1);
      if (trap.action.match(/(?<=\$\{?)\w+/g)?.includes(name)) this.fire(trap.action, trap.text);
    }
  }

  /** Follows a trap's action, in a directory that cannot be known. */
  fire(action: string, text: string): void {
    const { traps } = this;
    // An action may set the variables that it reads.
    this.traps = [];
    this.subshell(() => {
      this.scope = { cwd: [PATH], variables: this.scope.variables };
      this.evaluate(action, text);
    });
    this.traps = traps;
  }

  /** Notes that the loop under way may end, or start its next round, from here. */
  leave(): void {
    const here = merge(this.scope, this.failed ?? this.scope);
    this.left = merge(this.left ?? here, here);
  }

  nested<T>(visit: () => T): T {
    if (++this.depth > MAX_DEPTH) throw new Refusal(`it is over ${MAX_DEPTH} levels deep`);
    const result = visit();
    this.depth--;
    return result;
  }

  /** Runs `visit` one level down, and then puts back what a subshell cannot change. */
  subshell<T>(visit: () => T): T {
    const { scope, failed, left, changes } = this;
    const result = this.nested(visit);
    this.scope = scope;
    this.failed = failed;
    this.left = left;
    this.changes = changes;
    return result;
  }

  spend(work: number): void {
    if ((this.work += work) > MAX_WORK) throw new Refusal("it nests or expands too much for its size");
  }
}
