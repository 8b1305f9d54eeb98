"""Draw a text's chain, or any other, as SVG and PNG."""

from burble.extras import needing

with needing("pictures"):
    from burble.pictures.clouds import cloud
    from burble.pictures.curves import convergence
    from burble.pictures.flowcharts import flowchart
    from burble.pictures.heatmaps import heatmap
    from burble.pictures.picture import MissingFont, Picture

__all__ = ["MissingFont", "Picture", "cloud", "convergence", "flowchart", "heatmap"]
