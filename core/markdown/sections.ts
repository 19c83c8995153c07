/** What a plan's headings mean. */
import type { Row } from "./lexer.ts";
import { headingText, isHeading } from "./rows.ts";

/** An `approach` holds the steps if nothing says so more plainly. An `aside` never does. */
export type Meaning = "steps" | "approach" | "files" | "tests" | "changing" | "risks" | "goal" | "aside";

export type Section = {
  /** The heading's row, or -1 before the first. */
  readonly at: number;
  readonly name: string;
  readonly level: number;
  /** Its own meaning, or that of the section around it. */
  readonly meaning?: Meaning;
  readonly inherited?: boolean;
  readonly around?: Section;
  /** Whether it is "Step 2: …" or lies under such a heading. */
  readonly inStep?: boolean;
};

/** "Step 2: ", "Phase 3 — " or "4. ", in three parts around the number. */
export const NUMBERED =
  /^((?:\*\*)?(?:[^\p{L}\p{N}\s*]{1,3} )?(?:(?:step|phase|task|stage|milestone|iteration|part|paso|fase|étape|etapa|schritt|шаг|этап|步骤|阶段|ステップ|フェーズ|단계) ?|(?=\d+[.)] )))(\d+)((?:[.-]\d+)*[a-z]?\b(?:\*\*)?[\s.:：)–—-]*(?:\*\*\s+)?)/iu;

/** The first that fits counts. Each must fit the whole name, unless it has `.*`. */
const MEANINGS = ([
  [
    "changing",
    "(existing )?test(s| files)\\b.* (chang(e|es|ing)|updated?)|(changed|changing) (tests|test files|expectations)|test expectations.*",
  ],
  [
    "aside",
    "(.* )?(manual(ly)?|questions?|alternatives?|out of scope|non goals?|rejected|unchanged|not (to )?(chang|modif|touch)\\w*|rollback|future|follow ups?|post completion)( .*)?|(reference|related) files|files (to read|read|for reference)|手動.*|手动.*",
  ],
  [
    "tests",
    "((automated|unit|integration|acceptance|regression|smoke|required|quality|ci|final|local|e2e|end to end|how to|run|running|run the|build and|post implementation) )*(tests?|testing|validation|validate|verification|verify|checks)( and (tests?|testing|validation|verification|checks|lint(ing)?|acceptance|qa|documentation|docs))?( (plan|commands?|steps|strategy|checklist|approach|cases|criteria|instructions|notes|to (run|add)|it|the (fix|changes?)|end to end))?|(acceptance|success) criteria|definition of done|quality gates?|qa|(测试|測試|验证|驗證|テスト|検証|테스트|검증) ?(方法|计划|方案|計画|手順|방법)?|pruebas|verificación|testes|verificação|vérification|тесты|проверка",
  ],
  [
    "files",
    "(\\S+ ){0,3}files( (to|that|changed|modified|created|affected|touched|involved|summary)\\b.*)?|file( (changes|list|map|structure))?|affected code|(.{0,6})(ファイル|文件|파일)(一覧|清单)?|archivos|arquivos|fichiers|dateien|файлы",
  ],
  ["risks", "(\\S+ ){0,2}risks?( .*)?|caveats|风险|風險|リスク|riesgos|riscos|risques|risiken|риски"],
  [
    "steps",
    "((implementation|execution|detailed|proposed|planned|concrete|ordered|migration|the) )*(steps|tasks|task (list|breakdown)|to ?dos?|step by step( plan| implementation)?)( to (implement|take|do))?|action (plan|items)|(implementation|execution) (order|sequence)|(实施|实现|実装|구현 )?(步骤|步驟|手順|ステップ|단계)|任务|タスク|pasos|passos|étapes|schritte|шаги",
  ],
  [
    "approach",
    "(\\S+ ){0,5}(plan|approach)|(.* )?(these|following|next|the) steps|(proposed |planned |code |required |key )?(changes|solution|implementation|work|phases|fix)( (details|outline|phases|required))?|plan of (work|action)|.*what i(ll| will| would|d) do|実装(計画|内容)|変更内容|(实施)?(计划|方案)",
  ],
  ["goal", "goals?|objective|purpose|summary|overview"],
  [
    "aside",
    "(.* )?(context|background|notes?|assumptions?|requirements?|criteria|decisions?|options?|considerations?|findings|problems?|issues|constraints|dependencies|prerequisites|references?|trade ?offs?|pros|cons|benefits|causes?|why|reproduce|reproduction|current|edge cases|examples?|concerns|unknowns|scope|done|clarif\\w+|confirm|verif\\w+)( .*)?|背景|質問|问题",
  ],
] as const).map(([meaning, names]) => [meaning, new RegExp(`^(?:${names})$`, "u")] as const);

/** The heading's words alone: no number, remark in brackets, emoji or emphasis. */
function nameOf(heading: string): string {
  return heading.slice(0, 200).replace(NUMBERED, "").toLowerCase().replace(/[(（].*|['’]/g, "").replace(
    /[&/]/g,
    " and ",
  )
    .replace(/[^\p{L}\p{N}]+/gu, " ").replace(/^[\d ]+/, "").trim();
}

export function meaningOf(heading: string): Meaning | undefined {
  if (/\(manual/i.test(heading)) return "aside";
  const name = nameOf(heading);
  return MEANINGS.find(([, names]) => names.test(name))?.[0];
}

/** Whether the heading has a word before its number, as "Step 2" has and "2. Design" has not. */
export function namesStep(heading: string): boolean {
  return /\p{L}/u.test(NUMBERED.exec(heading)?.[1] ?? "");
}

function enter(around: Section, row: Row, at: number): Section {
  const name = headingText(row);
  const own = meaningOf(name);
  // "Steps" under "Verification" or "Alternatives" are not the plan's, nor are an alternative's files and tests.
  const isBound = around.meaning === "aside" && /alternative|rejected|out of scope|future|manual/i.test(around.name) ||
    (own === "steps" || own === "approach") && /tests|risks|aside/.test(around.meaning ?? "");
  const inherited = isBound || !own;
  const meaning = inherited ? around.meaning : own;
  return { at, name, level: row.level!, meaning, inherited, around, inStep: around.inStep || namesStep(name) };
}

/** The section of each row. A heading is in its own. */
export function sectionsOf(rows: readonly Row[]): Section[] {
  const outside: Section = { at: -1, name: "", level: 0 };
  const title = rows.findIndex(({ role }) => role === "heading");
  let open = [outside];
  let isEmpty = false;
  return rows.map((row, at) => {
    if (isHeading(row) && row.parent === undefined) {
      // The title names the work, which may well be "Tests". A label may introduce what the label before it announced.
      const keeps = (section: Section): boolean =>
        section.at === title && section.level === 1 ? false : section.level < row.level! ||
          (isEmpty && row.role === "label" && section.at === open.at(-1)!.at && !section.inherited);
      open = open.filter(keeps);
      open.push(enter(open.at(-1)!, row, at));
      isEmpty = true;
    } else if (row.text.trim()) isEmpty = false;
    return open.at(-1)!;
  });
}
