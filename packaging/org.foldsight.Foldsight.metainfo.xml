<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.foldsight.Foldsight</id>
  <name>Foldsight</name>
  <summary>Judge models on datasets and on auto-tuners' trial logs</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Foldsight answers three questions about a model: is it any good, where does it go wrong, and what should be
      measured next?
    </p>
    <p>
      It reads tables and the logs of tuners such as AutoTVM, Ansor, MetaSchedule and Kernel Tuner, cross-validates
      boosted trees, cost models and small networks, and links every plot to the rows behind it.
    </p>
  </description>
  <launchable type="desktop-id">foldsight.desktop</launchable>
  <provides>
    <binary>foldsight</binary>
    <binary>foldsight-mpi</binary>
    <mediatype>application/x-foldsight-study</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
