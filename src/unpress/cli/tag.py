"""`unpress tag in.pdf -o out.pdf`: writes a tagged, accessible PDF, and says what is still missing."""

from dataclasses import fields
from typing import Final

from unpress.cli.console import emit, refuse_to_overwrite, report, standard_input, standard_output
from unpress.cli.flags import Parser, UsageError, add_option_flags, options_from
from unpress.conversion import naming_errors
from unpress.model.options import Options
from unpress.sources.files import is_same_file

CONVERSION_OPTIONS: Final = ("password", "backend", "model", "endpoint")


def run(words: list[str]) -> int:
    parser = _parser()
    arguments = parser.parse_args(words)
    options = options_from(arguments)
    if arguments.report is not None and (
        arguments.report == arguments.output or is_same_file(arguments.report, arguments.output)
    ):
        raise UsageError("the report and the tagged PDF need different names")
    from unpress.tagging.tagger import tag

    with naming_errors(arguments.input):
        refuse_to_overwrite(arguments.input, arguments.output)
        refuse_to_overwrite(arguments.input, arguments.report)
        refuse_to_overwrite(arguments.descriptions or "", arguments.output)
        result = tag(
            standard_input() if arguments.input == "-" else arguments.input,
            standard_output() if arguments.output == "-" else arguments.output,
            language=arguments.language,
            title=arguments.title,
            descriptions=arguments.descriptions,
            force=arguments.force,
            limits=options.limits,
            **{name: getattr(options, name) for name in CONVERSION_OPTIONS},
        )
    if arguments.report is not None:
        emit(result.to_json(), arguments.report)
    for finding in result.findings:
        report(f"{'warning' if finding.blocking else 'note'}[{finding.code}]: {finding}")
    if result.pdfua:
        report("tagged with the PDF/UA-1 identifier")
    else:
        report("tagged without the PDF/UA-1 identifier, for the warnings above")
    return 0


def _parser() -> Parser:
    description = "Write the structure of a PDF onto it as tags, to PDF/UA-1. The pages look as before."
    parser = Parser("unpress tag", "unpress tag INPUT -o tagged.pdf [options]", description)
    add = parser.add_argument
    add("input", metavar="INPUT", help="a PDF, or - for standard input")
    add("-o", "--output", required=True, help="the PDF to write, or - for standard output")
    add("--language", metavar="TAG", help="such as en or pt-BR, for a file that declares none")
    add("--title", metavar="TEXT", help="the title, in place of the one that is declared or found")
    add("--report", metavar="FILE", help="write the report as JSON, with the id of each figure and field")
    add(
        "--descriptions",
        metavar="FILE",
        help="JSON from id to alternative text, or a report that is filled in",
    )
    add("--force", action="store_true", help="tag a file that is already tagged, or signed")
    add_option_flags(
        parser, without=[each.name for each in fields(Options) if each.name not in CONVERSION_OPTIONS]
    )
    return parser
