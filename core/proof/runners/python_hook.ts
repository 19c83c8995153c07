/**
 * Has pytest and unittest leave a record of every test, without changing what they print or how they exit.
 *
 * The plain ways all can break a command: `--junitxml` prints a line, displaces the project's own and is an error
 * under `-p no:junitxml`, and a plugin named in `PYTEST_PLUGINS` is an error once the command sets its own
 * `PYTHONPATH`. A `sitecustomize` module that is not found is simply not run, and the output is read instead.
 */
import { printable } from "../../util/text.ts";
import type { TestResult } from "./report.ts";
import { cutOff, ended, messageOf, type Run, STATUSES } from "./run.ts";

const SIGNATURE = '{"gearbox": 1';

const RECORDER = `import os, sys

current = []


def is_other(path):
    return os.path.abspath(path) != FOLDER


def quietly(function):
    def call(*args):
        try:
            return function(*args)
        except Exception:
            return None
    return call


class Record:
    def __init__(self, runner):
        self.runner, self.tests, self.pid, self.root = runner, {}, os.getpid(), os.getcwd()
        self.path = os.path.join(FOLDER, "%s-%s.json" % (runner, os.urandom(8).hex()))

    def note(self, key, **test):
        ranks = ["passed", "skipped", "failed"]
        if key not in self.tests or ranks.index(test["status"]) > ranks.index(self.tests[key]["status"]):
            self.tests[key] = test

    def write(self, finished):
        if os.getpid() == self.pid:
            import json
            with open(self.path, "w", encoding="ascii") as file:
                tests = list(self.tests.values())
                json.dump({"gearbox": 1, "runner": self.runner, "finished": finished, "tests": tests}, file)


@quietly
def begin(runner):
    # A runner that a test starts is part of that test, in this process or in another.
    if current:
        return None
    rest = [path for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if not path or is_other(path)]
    if any(rest):
        os.environ["PYTHONPATH"] = os.pathsep.join(rest)
    else:
        os.environ.pop("PYTHONPATH", None)
    record = Record(runner)
    record.write(False)
    current.append(record)
    return record


@quietly
def end(record, finished):
    current.remove(record)
    record.write(finished)


@quietly
def note_report(record, report):
    when = getattr(report, "when", "collect")
    if report.outcome == "rerun" or (report.passed and when != "call"):
        return
    is_subtest = hasattr(report, "context")
    if is_subtest and not report.failed:
        return
    file, _, name = report.nodeid.partition("::")
    status = "failed" if report.failed else "skipped" if report.skipped or hasattr(report, "wasxfail") else "passed"
    test = {"name": name or file, "file": file, "status": status, "isFile": when == "collect" and report.failed}
    line = (getattr(report, "location", None) or (None, None))[1]
    test["line"] = line + 1 if isinstance(line, int) else None
    if report.failed:
        crash = getattr(report.longrepr, "reprcrash", None)
        lines = str(report.longrepr).splitlines() if crash is None else []
        errors = [each[1:] for each in lines if each.startswith("E ")]
        test["message"] = (crash.message if crash else "\\n".join(errors or lines))[:2000]
    record.note(report.nodeid, **test)


class Plugin:
    record = None

    def pytest_sessionstart(self, session):
        self.record = begin("pytest")

    def pytest_collectreport(self, report):
        note_report(self.record, report)

    def pytest_runtest_logreport(self, report):
        note_report(self.record, report)

    def pytest_keyboard_interrupt(self, excinfo):
        # pytest.exit() comes here, and may leave with code 0. So does an error in collection, which is an ending.
        self.is_cut = excinfo.typename != "Interrupted"

    def pytest_sessionfinish(self, session):
        end(self.record, not getattr(self, "is_cut", False))


def follow(owner, name, function):
    first = getattr(owner, name)

    def method(*args, **named):
        result = first(*args, **named)
        quietly(function)(*args)
        return result
    setattr(owner, name, method)


def watch_pytest(module):
    follow(module.PytestPluginManager, "__init__", lambda manager: manager.register(Plugin(), "gearbox"))


def note_case(record, case, status, trace=""):
    case = getattr(case, "test_case", case)
    kind = type(case)
    test = {"name": case.id(), "status": status, "isFile": kind.__name__ == "_ErrorHolder" and status == "failed"}
    if kind.__module__ == "unittest.loader":
        test["name"] = test["file"] = case._testMethodName.replace(".", "/") + ".py"
        test["isFile"] = status == "failed"
    elif case.id().startswith(kind.__module__ + "."):
        test["name"] = case.id()[len(kind.__module__) + 1:]
        path = getattr(sys.modules.get(kind.__module__), "__file__", None)
        test["file"] = path and os.path.relpath(path, record.root)
        code = getattr(getattr(kind, case._testMethodName, None), "__code__", None)
        test["line"] = code.co_firstlineno if code and code.co_filename == path else None
    lines = trace.rpartition('\\n  File "')[2].splitlines()[1:]
    while lines and lines[0].startswith(" "):
        lines.pop(0)
    test["message"] = "\\n".join(lines)[:2000]
    record.note(case.id(), **test)


def watch_unittest(module):
    records = {}

    def start(result):
        records[id(result)] = begin("unittest")

    def stop(result):
        record = records.pop(id(result))
        for case, trace in result.failures + result.errors:
            note_case(record, case, "failed", trace)
        for case in result.unexpectedSuccesses:
            note_case(record, case, "failed", "\\nUnexpected success")
        for case, _ in result.skipped + result.expectedFailures:
            note_case(record, case, "skipped")
        # This is also called while an exception, such as KeyboardInterrupt, ends the run.
        end(record, sys.exc_info()[0] is None)

    follow(module.TextTestResult, "startTestRun", start)
    follow(module.TextTestResult, "addSuccess", lambda result, case: note_case(records[id(result)], case, "passed"))
    follow(module.TextTestResult, "stopTestRun", stop)


class Finder:
    """Waits for a runner to be imported, so that other programs pay nothing."""
    watchers = {"_pytest.config": watch_pytest, "unittest.runner": watch_unittest}

    def find_spec(self, name, path=None, target=None):
        watch = self.watchers.pop(name, None)
        return watch and self.watched(name, watch)

    @quietly
    def watched(self, name, watch):
        import importlib.util
        spec = importlib.util.find_spec(name)
        follow(spec.loader, "exec_module", lambda module: module.__name__ == name and watch(module))
        return spec


sys.path[:] = [path for path in sys.path if is_other(path)]
if sys.version_info >= (3, 6):
    sys.meta_path.insert(0, Finder())
`;

/** The recorder is compiled under a name that is no file's, or coverage.py would add it to the project's report. */
const SITECUSTOMIZE = `"""Records the results of pytest and unittest beside this file. Written by pi-gearbox."""
import os, sys

RECORDER = r'''${RECORDER}'''
exec(compile(RECORDER, "<gearbox>", "exec"), {"__name__": "gearbox", "FOLDER": os.path.dirname(os.path.abspath(__file__))})

# The module that this one hides, if there is one, still has to run.
this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError as error:
    if getattr(error, "name", "sitecustomize") != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", this)
`;

/** The variables to add to a check's own, and the files to write into `folder` first. `folder` is absolute. */
export function reportingEnv(
  env: Readonly<Record<string, string | undefined>>,
  folder: string,
): { env: Record<string, string>; files: Record<string, string> } {
  // A list of paths has no way to quote its separator.
  if (folder.includes(":")) return { env: {}, files: {} };
  return {
    env: { PYTHONPATH: env.PYTHONPATH ? `${folder}:${env.PYTHONPATH}` : folder },
    files: { "sitecustomize.py": SITECUSTOMIZE },
  };
}

/** Undefined for any other text. The checked code can write to the folder too, so no field is taken on trust. */
export function readRecord(text: string): Run | undefined {
  if (!text.startsWith(SIGNATURE)) return undefined;
  try {
    const { runner, finished, tests } = JSON.parse(text);
    return (finished === true ? ended : cutOff)(String(runner), tests.map(testOf));
  } catch {
    return undefined;
  }
}

function testOf({ name, status, file, line, message, isFile }: Record<string, unknown>): TestResult {
  return {
    name: printable(String(name)),
    status: STATUSES.find((each) => each === status) ?? "failed",
    file: typeof file === "string" ? printable(file) : undefined,
    line: typeof line === "number" ? line : undefined,
    message: messageOf(printable(String(message ?? "")).split("\n")),
    ...(isFile === true && { isFile }),
  };
}
