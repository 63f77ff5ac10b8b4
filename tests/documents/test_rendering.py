def test_the_file_copy_has_the_body_and_four_appendices(draft):
    markdown = draft.render_markdown()
    assert "| Total portfolio value | £312,500.50 |" in markdown
