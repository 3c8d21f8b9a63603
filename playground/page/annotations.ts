// What the compiler adds to the text as it is typed: colours, problems with their fixes, costs and values.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { ChangeSet, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Problem, Range } from "./protocol";
import { type Session, valueOf } from "./session";

/** How many characters around the visible ones are annotated. */
const MARGIN = 10_000;

class Hint extends WidgetType {
  constructor(
    private readonly kind: string,
    private readonly label: string,
  ) {
    super();
  }

  override eq(other: Hint): boolean {
    return other.label === this.label;
  }

  toDOM(): HTMLElement {
    return Object.assign(document.createElement("span"), { className: `hint ${this.kind}`, textContent: this.label });
  }
}

/** Decorations that move with the text until they are replaced. */
function layer(): { field: Extension; replace(view: EditorView, decorations: DecorationSet): void } {
  const effect = StateEffect.define<DecorationSet>();
  return {
    field: StateField.define({
      create: () => Decoration.none,
      update: (old, { effects, changes }) => effects.find((it) => it.is(effect))?.value ?? old.map(changes),
      provide: (field) => EditorView.decorations.from(field),
    }),
    replace: (view, decorations) => {
      view.dispatch({ effects: effect.of(decorations) });
    },
  };
}

const [colours, hints] = [layer(), layer()];

function showProblems(view: EditorView, problems: Problem[]): void {
  const { doc } = view.state;
  const convert = ({ range: [from, to], severity, code, message, fixes }: Problem): Diagnostic => ({
    ...{ from, to, severity, message, source: code },
    actions: fixes.map(({ title, changes }) => ({
      name: title,
      apply: () => {
        // After an edit, its places are wrong.
        if (view.state.doc === doc) {
          view.dispatch({ changes: ChangeSet.of(changes, doc.length), userEvent: "input" });
          view.focus();
        }
      },
    })),
  });
  view.dispatch(setDiagnostics(view.state, problems.map(convert)));
}

export interface Findings {
  functions(ids: string[]): void;
  /** Text says why the compiler has no answer. */
  problems(found: Problem[] | string): void;
}

export class Annotations {
  private covered: Range = [0, 0];

  readonly extension: Extension = [
    colours.field,
    hints.field,
    EditorView.updateListener.of(({ view, viewportChanged, docChanged }) => {
      const { from, to } = view.viewport;
      if (viewportChanged && !docChanged && (from < this.covered[0] || to > this.covered[1])) {
        void this.refresh(view);
      }
    }),
  ];

  constructor(
    private readonly session: Session,
    private readonly findings: Findings,
  ) {}

  /** Gives the place of the fault in the run that is shown. */
  async refresh(view: EditorView): Promise<Range | undefined> {
    const { from, to } = view.viewport;
    this.covered = [Math.max(0, from - MARGIN), to + MARGIN];
    const checking = this.session.ask("quick", "check", this.covered);
    const compiling = this.session.ask("slow", "compile", this.covered);
    const { doc } = view.state;
    const checked = valueOf(await checking);
    if (checked && view.state.doc === doc) {
      const marks = checked.colours.filter(([[start, end]]) => start < end);
      colours.replace(view, Decoration.set(marks.map(([range, kind]) => Decoration.mark({ class: `sl-${kind}` }).range(...range)), true));
      showProblems(view, checked.problems);
      this.findings.functions(checked.functions);
    }
    const reply = await compiling;
    if (reply === undefined || view.state.doc !== doc) {
      return undefined;
    }
    const { hints: labels = [], unreached = [], problems = checked?.problems ?? [], cause } = valueOf(reply) ?? {};
    const widgets = labels.map(([at, kind, label]) => Decoration.widget({ widget: new Hint(kind, label), side: 1 }).range(at));
    const dimmed = unreached.filter(([start, end]) => start < end).map((range) => Decoration.mark({ class: "unreached" }).range(...range));
    hints.replace(view, Decoration.set([...widgets, ...dimmed], true));
    if (JSON.stringify(problems) !== JSON.stringify(checked?.problems)) {
      showProblems(view, problems);
    }
    this.findings.problems("error" in reply ? reply.error : problems);
    return cause ?? undefined;
  }
}
