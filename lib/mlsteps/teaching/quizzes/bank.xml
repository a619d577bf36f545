<?xml version="1.0" encoding="UTF-8"?>
{% from "item.xml" import items %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{{ ident }}" title="Problems: {{ topics | join(", ") | truncate(80) }}">
    <section ident="root_section">
      {% for topic, questions in topics.items() %}
      <section ident="{{ ident }}-{{ topic }}" title="{{ topic }}">
        <selection_ordering>
          <selection>
            <selection_number>1</selection_number>
            <selection_extension><points_per_item>1</points_per_item></selection_extension>
          </selection>
        </selection_ordering>
{{ items(ident ~ "-" ~ topic, topic, questions) }}
      </section>
      {% endfor %}
    </section>
  </assessment>
</questestinterop>
