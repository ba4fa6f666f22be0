@tool
extends RefCounted
## Reads a class's page in the editor's help.


static func text_of(test: TestCase, type: String) -> String:
	var editor := EditorInterface.get_script_editor()
	editor.goto_help("class_name:" + type)
	for _attempt in 600:
		await test.frames(1)
		for help in editor.find_children("*", "EditorHelp", true, false):
			var text: String = (
				help.find_children("*", "RichTextLabel", true, false)[0].get_parsed_text()
			)
			text = text.replace("\u00a0", " ")
			if text.get_slice("\n", 0).strip_edges().ends_with(" " + type):
				return text
	test.check(false, "the help of %s opens" % type)
	return ""
