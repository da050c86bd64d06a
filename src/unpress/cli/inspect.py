"""`unpress inspect in.pdf -o view.html`: shows how each page was read."""

from unpress.cli.console import emit, refuse_to_overwrite, standard_input
from unpress.cli.flags import Parser, add_option_flags, options_from
from unpress.conversion import naming_errors
from unpress.sources.files import read_source


def run(words: list[str]) -> int:
    description = "Write one web page that shows each page's blocks, in order, beside their Markdown."
    parser = Parser("unpress inspect", "unpress inspect INPUT -o view.html [options]", description)
    parser.add_argument("input", metavar="INPUT", help="a PDF, or - for standard input")
    parser.add_argument("-o", "--output", required=True, help="the page to write, or - for standard output")
    html_only = ("main_content", "include", "exclude", "base_url", "encoding", "allow_private_hosts")
    add_option_flags(parser, without=(*html_only, "image_dir", "layout", "file_name", "content_type"))
    arguments = parser.parse_args(words)
    options = options_from(arguments)
    from unpress.inspection.view import inspect_pdf

    with naming_errors(arguments.input):
        refuse_to_overwrite(arguments.input, arguments.output)
        source = standard_input() if arguments.input == "-" else arguments.input
        page = inspect_pdf(read_source(source, options.limits.max_input_size), arguments.input, options)
    emit(page, arguments.output)
    return 0
