"""Small modeless windows: simulating cases, and adapting with fading."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QPushButton, QWidget

from bayesloom.data.writing import DATA_FORMATS, data_suffix, write_data
from bayesloom.model.network import Network
from bayesloom.progress import Progress
from bayesloom.report.numbers import counted, number_text
from bayesloom_app.widgets.basics import button, column, label, row
from bayesloom_app.widgets.fields import amount_field, whole_field
from bayesloom_app.widgets.file_dialogs import ask_to_save
from bayesloom_app.workspace import Workspace


def adapt_to_findings(workspace: Workspace, fading: float = 1.0) -> None:
    findings = workspace.network.findings

    def change(network: Network, progress: Progress) -> Network:
        from bayesloom.learning.adaptation import adapt  # its compiler is slow to import

        return adapt(network, findings, fading=fading, progress=progress)

    def tell(before: Network) -> None:
        changed = sum(old is not new for old, new in zip(before, workspace.network, strict=True))
        text = f"The findings were learned as one more case, in {counted(changed, 'table')}."
        workspace.tell_with_undo(text)

    workspace.edit_in_background("Adapt to Findings", change, tell)


class _Form(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, title: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(340)
        self._workspace = workspace
        workspace.document.replaced.connect(self.close)

    def _lay_out(self, fields: list[QWidget], below: QWidget, action: QPushButton) -> None:
        form = column(*(row(label(field.accessibleName()), None, field) for field in fields))
        for field in fields:
            field.setFixedWidth(160)
        action.setDefault(True)
        buttons = row(None, button("Close", self.close), action)
        self.setLayout(
            column(label(self.windowTitle(), "heading"), form, below, None, buttons, margin=16, spacing=12)
        )


class SimulateDialog(_Form):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Simulate Cases")
        self.count = whole_field("Cases", 1000, least=1, most=100_000_000)
        self.missing = amount_field("Missing cells", 0, suffix="%", most=99)
        self.seed = whole_field("Seed", 0)
        self.given = QCheckBox()
        self.given.setChecked(True)
        self._lay_out([self.count, self.missing, self.seed], self.given, button("Save…", self._save, True))
        workspace.document.changed.connect(self._show_findings)
        self._show_findings()

    def _show_findings(self) -> None:
        count = len(self._workspace.network.findings)
        self.given.setVisible(count > 0)
        self.given.setText(f"Given the {counted(count, 'finding')} now entered")

    def _save(self) -> None:
        workspace, network = self._workspace, self._workspace.network
        for field in (self.count, self.missing, self.seed):
            field.interpretText()
        findings = network.findings if self.given.isChecked() else None
        count, missing, seed = self.count.value(), self.missing.value() / 100, self.seed.value()
        path = ask_to_save(self, "Save Cases", f"{network.name} simulated".strip(), DATA_FORMATS)
        if path is None:
            return

        def work(progress: Progress) -> None:
            from bayesloom.learning.simulation import simulated_cases

            data_suffix(path)
            cases = simulated_cases(network, count, findings, missing=missing, seed=seed, progress=progress)
            write_data(cases, path, progress)

        workspace.jobs.start(
            "Simulating", work, lambda _: workspace.tell(f"Saved {counted(count, 'case')} to {path}.")
        )
        self.close()


class FadingDialog(_Form):
    """It stays open, so that one case after another can be entered and learned."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Adapt with Fading")
        self.fading = amount_field("Experience kept at each case", 99, suffix="%", least=1, most=100)
        self._meaning = label(look="quiet", wrap=True)
        self._lay_out([self.fading], self._meaning, button("Adapt", self._adapt, True))
        self.fading.valueChanged.connect(self._explain)
        self._explain()

    def _explain(self) -> None:
        lost = 1 - self.fading.value() / 100
        self._meaning.setText(
            f"In the long run, each row remembers about its last {number_text(1 / lost)} cases."
            if lost
            else "Nothing is forgotten."
        )

    def _adapt(self) -> None:
        self.fading.interpretText()
        adapt_to_findings(self._workspace, self.fading.value() / 100)
