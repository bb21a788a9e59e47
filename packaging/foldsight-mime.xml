<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-foldsight-study">
    <comment>Foldsight study</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="foldsight"/>
    <glob pattern="*.foldsight"/>
  </mime-type>
</mime-info>
