"""Tags one page after another: what is drawn, whose it is, and the marks that say so."""

from dataclasses import dataclass

from pikepdf import Object, Pdf

from unpress.model.content import PageInfo
from unpress.pdf.page_tree import PageNode
from unpress.tagging.annotations import PageAnnotations
from unpress.tagging.drawings import assign_drawings
from unpress.tagging.elements import PagePlan
from unpress.tagging.figures import Figures
from unpress.tagging.marking import Marker
from unpress.tagging.ownership import TextOwners
from unpress.tagging.report import TagReport
from unpress.tagging.tracing import Tracer


@dataclass
class PageTagger:
    pdf: Pdf
    tracer: Tracer
    marker: Marker
    figures: Figures
    report: TagReport

    def tag(self, page: Object, info: PageInfo, plan: PagePlan) -> None:
        budget = self.tracer.budget
        budget.check()
        held = budget.nodes
        matrix, width, height = PageNode(self.tracer.resources.view.view(page), None).geometry()
        visible = (0.0, 0.0, width, height)
        canvas = self.tracer.trace_page(page, info.number, matrix, visible)
        annotations = PageAnnotations(plan, self.tracer, self.figures.descriptions, self.report)
        annotations.gather(self.pdf, page, matrix, visible)
        owners = TextOwners(plan, annotations.links, [each.bbox for each in info.omissions], visible, budget)
        drawings = []
        for path, paint in canvas.all_paints():
            if paint.show is None:
                drawings.append(paint)
            else:
                owners.assign(path, paint, paint.show)
        assign_drawings(drawings, info.number, plan, self.figures, self.report, budget)
        budget.release_nodes(budget.nodes - held)
        self.marker.mark_page(canvas)
        annotations.finish_links()
