title: Machine Learning, Step by Step
author: the authors of Machine Learning, Step by Step
copyright: "2026"

# With an address here, each chapter gains a button that opens it on Binder.
repository:
  url: ""
  branch: main

# Files in teaching/schedules. The plan follows the first, and shows the others' tables.
schedule: [term, quarter, eight-weeks, self-study]

execute:
  # mlsteps.publishing fills this cache in parallel, and says where it is kept.
  execute_notebooks: cache
  stderr_output: warn

sphinx:
  extra_extensions: [mlsteps.publishing]
  config:
    language: en
    # Without this, Sphinx also reads whatever it finds in .venv.
    include_patterns: ["book/**"]
    # Only what JupyterLab renders too. Boxes and folds are plain HTML.
    myst_enable_extensions: [dollarmath]
    myst_heading_anchors: 3
    myst_dmath_double_inline: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_merge_streams: true
    # Explorers are pre-rendered, so the widget scripts and their CDN are not needed.
    nb_ipywidgets_js: {}
    mathjax3_config:
      # The menu offers renderers that the site does not carry.
      options: {enableMenu: false}
    # Left empty, this makes the theme log an error on a first visit.
    html_context: {default_mode: auto}
    html_theme_options:
      search_bar_text: Search the book
      home_page_in_toc: false
      use_download_button: true
      use_fullscreen_button: false
      # The theme's default doubles the search box and kills the phone's menu button.
      navbar_persistent: []
      footer_content_items: [extra-footer.html]
      extra_footer: Text and figures under CC BY 4.0. Code under the MIT license.
    # An example is copied without its prompts and its output.
    copybutton_exclude: .linenos, .gp, .go
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    autodoc_default_options:
      members: true
      inherited-members: true
    add_module_names: false
    toc_object_entries_show_parents: hide
