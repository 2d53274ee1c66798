"""Internal: what stands behind `import lexgen`, in front of the pipeline."""
