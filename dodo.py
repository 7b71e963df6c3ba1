"""The task graph's table of contents. `doit list` describes each task."""

from pipeline.graph import CONFIG, Graph

DOIT_CONFIG = CONFIG
graph = Graph.beside(__file__)

# corpus -> dump. Only `dump` asks for these two.
task_roundtrip = graph.stage("roundtrip")
task_judge = graph.stage("judge")

# dump -> pair facts -> rows -> classified.json. Each runs only when its inputs have changed.
task_parse = graph.stage("parse")
task_categorize = graph.stage("categorize")
task_aggregate = graph.stage("aggregate")

# report and dump -> what survived. Only `explain` and `audit` ask for these two.
task_survey = graph.stage("survey")
task_census = graph.stage("census")

# The commands. Each depends on the stages that its arguments need.
task_dump = graph.command("dump")
task_classify = graph.command("classify")
task_summary = graph.command("summary")
task_diff = graph.command("diff")
task_plan = graph.command("plan")
task_whatif = graph.command("whatif")
task_explain = graph.command("explain")
task_audit = graph.command("audit")
task_fixtures = graph.command("fixtures")
task_suite = graph.command("suite")
task_compare = graph.command("compare")
task_report = graph.command("report")
